"""Git, CI services, coding agents and servers. They translate, and hold no rules."""
