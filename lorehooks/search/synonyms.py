"""Words that programmers use for one another, and the irregular forms that stemming cannot join."""

_TABLE = """
delete remove erase drop purge | create add insert | update change edit modify | save store persist write
fetch load retrieve | send sent publish | start boot launch startup | stop shutdown terminate kill
error exception failure crash | slow latency performance | big large huge | limit cap maximum quota throttle
missing vanish disappear lost lose | duplicate twice double repeat | wait delay sleep pause | expire expiry ttl lapse
stale outdated | flaky intermittent | hang stuck freeze block | concurrent parallel simultaneous race
user customer account | login signin logon authentication auth | logout signout | permission authorization role
secret credential password token | private personal sensitive pii | verify validate check | reject refuse deny
database db sql | column field | row record | id identifier | config configuration settings
deploy deployment release rollout | job task worker | cron schedule | container docker pod | kubernetes k8s
dependency package library | folder directory | function method | argument parameter | environment env
webhook callback notification event | email mail | image photo picture | dialog modal popup | spam junk
memory ram oom | page paginate pagination | time clock | timezone utc | translate translation i18n locale
accessibility a11y | javascript js | typescript ts | postgres postgresql | repository repo | docs documentation
run ran | break broke broken | build built | write wrote written | hide hid hidden | sell sold | pay paid payment
buy bought | hold held | throw threw thrown | catch caught | choose chose chosen | freeze froze frozen
index indices | child children | person people
"""
_GROUPS = [group.split() for line in _TABLE.split("\n") for group in line.split("|")]


def synonyms(word: str) -> set[str]:
    """Other words for it. A plain ending does not hide a word from the table."""
    bases = set(_bases(word))
    return {other for group in _GROUPS if not bases.isdisjoint(group) for other in group} - bases


def _bases(word: str) -> list[str]:
    stems = [
        word.removesuffix(end) for end in ("s", "es", "ed", "ing") if word.endswith(end) and len(word) > len(end) + 2
    ]
    return [word, *stems, *(stem + "e" for stem in stems), *(stem[:-1] for stem in stems if stem[-1] == stem[-2])]
