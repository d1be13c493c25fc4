#!/bin/sh
# Plays a real refusal and its remedy, in a scratch repository that is removed afterwards.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch" XDG_CONFIG_HOME="$scratch" GIT_CONFIG_NOSYSTEM=1
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
cd "$scratch"
git init -q shop
cd shop
git config user.name "Example Author"
git config user.email author@example.com

play() {
    printf '\n$ %s\n' "$1"
    eval "$1" 2>&1
}

mkdir billing
cat > billing/gateway.py <<'PYTHON'
class Gateway:
    def charge(self, order):
        return self.post("/charges", order, key=order.key)

    def retry(self, charge):
        return self.post("/charges", charge.order, key=charge.key)
PYTHON
git add .
play 'lorehooks init --git-hook'
play 'lorehooks note "Retry a charge only with its original idempotency key" \
    --touches billing/gateway.py#Gateway.retry \
    --watch-out "A fresh key makes the provider bill the customer twice."'
play 'git commit -qm "Add the gateway"'
id=$(sed -n 's/^id: //p' .lore/learnings/*.md)

printf '\n# Gateway.retry is deleted in an editor.\n'
head -n 3 billing/gateway.py > kept
mv kept billing/gateway.py
if play 'git commit -qam "Drop retry"'; then
    echo "The commit should have been refused." >&2
    exit 1
fi
play "lorehooks note --replaces $id --touches billing/gateway.py#Gateway.charge \\
    \"To retry, call charge again with the same order\""
play 'git commit -qam "Drop retry"'
play 'lorehooks status'
