# Sourced by the steps that need a real PostgreSQL.
#   SCRATCH          a temporary folder, where it is installed for all steps
#   POSTGRESQL_HOME  an installation to use instead

# Starts an empty server on loopback, until the script exits. Sets PGHOST, PGPORT, PGUSER and
# PGDATABASE, and puts psql on the PATH.
start_postgresql() {
  local home=${POSTGRESQL_HOME:-$SCRATCH/postgresql}
  if [[ ! -x $home/bin/postgres ]]; then
    micromamba create --yes --quiet --prefix "$home" --channel conda-forge postgresql
  fi
  export PATH=$home/bin:$PATH PGHOST=127.0.0.1 PGUSER=arrowflux PGDATABASE=postgres
  postgresql_data=$(mktemp -d)
  postgresql_owner=()
  if ((EUID == 0)); then # which PostgreSQL refuses to be
    postgresql_owner=(runuser -u nobody --)
    chown nobody "$postgresql_data"
    [[ -n ${POSTGRESQL_HOME:-} ]] || chmod o+x "$SCRATCH"
  fi
  trap stop_postgresql EXIT

  PGPORT=$(free_port)
  export PGPORT
  as_postgresql initdb --username "$PGUSER" --auth trust --encoding UTF8 --locale C --no-sync >/dev/null
  as_postgresql pg_ctl start --wait --silent --log "$postgresql_data/log" \
    --options "-h $PGHOST -p $PGPORT -k '' -F"
}

free_port() {
  "$PYTHON" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

stop_postgresql() {
  as_postgresql pg_ctl stop --wait --silent --mode immediate || true
  rm -rf "$postgresql_data"
}

as_postgresql() {
  (cd "$postgresql_data" && "${postgresql_owner[@]}" "$(command -v "$1")" -D "$postgresql_data" "${@:2}")
}
