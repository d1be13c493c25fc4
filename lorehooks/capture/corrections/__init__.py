"""Commands that an agent got wrong and then put right, mined from its transcripts."""
