#!/bin/sh
# Installs the last commit outside the checkout, as a tarball and from git, and uses each install
# as a user would. It builds twice and takes minutes, so `npm test` leaves it out.
#   sh scripts/check-package.sh [tarball] [git]
set -eu
repository=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
node_pid=
trap '[ -z "$node_pid" ] || { kill "$node_pid"; wait; }; rm -rf "$work"' EXIT
# A user has set nothing to help the install along.
unset ONNXRUNTIME_NODE_INSTALL TOOLCRIB_EMBEDDING_MODEL TOOLCRIB_EMBEDDING_URL
git clone -q "$repository" "$work/clone"

source_tarball() {
  (cd "$work/clone" && npm ci --no-audit --no-fund && npm pack --silent --pack-destination "$work") >&2
  ls "$work"/toolcrib-*.tgz
}

source_git() {
  echo "git+file://$work/clone"
}

for kind in ${*:-tarball git}; do
  echo "Installing from $kind…"
  source=$("source_$kind")
  mkdir "$work/$kind"
  cd "$work/$kind"
  echo '{ "type": "module" }' >package.json
  npm install --no-audit --no-fund "$source" typescript @types/node@20
  cp "$repository/scripts/fixtures/package-user.ts" .
  npx tsc --strict --module nodenext --types node package-user.ts

  # No user signs in, so the provider is never asked.
  TOOLCRIB_MCP_SIGN_IN=true TOOLCRIB_OIDC_ISSUER=http://127.0.0.1:1 TOOLCRIB_OIDC_CLIENT_ID=toolcrib \
    PORT=0 node_modules/.bin/toolcrib demo >demo.log 2>&1 &
  node_pid=$!
  until grep -q "Toolcrib is ready" demo.log; do
    kill -0 "$node_pid" || { node_pid= && cat demo.log && exit 1; }
    sleep 1
  done
  node package-user.js "$(cat .toolcrib-demo/url)" "$(cat .toolcrib-demo/admin-key)" ||
    { cat demo.log && exit 1; }
  # The OAuth library is loaded only when a client needs it.
  curl -fsS -o /dev/null "$(cat .toolcrib-demo/url)/api/oauth/register" \
    --json '{"redirect_uris": ["http://127.0.0.1/callback"]}'
  kill "$node_pid"
  wait "$node_pid"
  node_pid=
  echo "The install from $kind works."
done
