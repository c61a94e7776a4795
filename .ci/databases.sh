# Sourced by the steps that need real database servers. Each listens on loopback until the script exits.
#   SCRATCH                      a temporary folder, where they are installed for all steps
#   POSTGRESQL_HOME, MYSQL_HOME  installations to use instead

started=()
trap stop_databases EXIT

# Sets PGHOST, PGPORT, PGUSER and PGDATABASE, and puts psql on the PATH.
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

  PGPORT=$(free_port)
  export PGPORT
  as_postgresql initdb --username "$PGUSER" --auth trust --encoding UTF8 --locale C --no-sync >/dev/null
  as_postgresql pg_ctl start --wait --silent --log "$postgresql_data/log" \
    --options "-h $PGHOST -p $PGPORT -k '' -F"
}

# Sets MYSQL_PORT.
start_mysql() {
  local home=${MYSQL_HOME:-$SCRATCH/mysql} data
  if [[ ! -x $home/bin/mysqld ]]; then
    micromamba create --yes --quiet --prefix "$home" --channel conda-forge mysql-server
  fi
  data=$(mktemp -d -p "$SCRATCH")
  "$home/bin/mysqld" --no-defaults --initialize-insecure --user="$(id -un)" --datadir="$data" 2>/dev/null
  MYSQL_PORT=$(free_port)
  export MYSQL_PORT
  serve_mysql "$home/bin/mysqld" "$data" "$MYSQL_PORT" --mysqlx=OFF --skip-log-bin
}

# Sets MARIADB_PORT. Debian's packages are unpacked, not installed, so no service is started.
start_mariadb() {
  local home=/usr data
  if [[ ! -x /usr/sbin/mariadbd ]]; then
    home=$SCRATCH/mariadb/usr
    mkdir -p "$SCRATCH/mariadb/lists/partial"
    (
      cd "$SCRATCH/mariadb"
      apt=(apt-get -qq -o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)")
      "${apt[@]}" update
      "${apt[@]}" download mariadb-server-core mariadb-server mariadb-client-core liburing2 libpmem1 libndctl6 libdaxctl1 libkmod2 libnuma1 libaio1
      for package in *.deb; do dpkg-deb --extract "$package" .; done
    )
  fi
  local libraries
  libraries=$(printf '%s:' "$home"/lib/*-linux-gnu "$home"/../lib/*-linux-gnu)
  data=$(mktemp -d -p "$SCRATCH")
  LD_LIBRARY_PATH=$libraries "$home/bin/mariadb-install-db" --no-defaults --basedir="$home" --datadir="$data" \
    --user="$(id -un)" --auth-root-authentication-method=normal --skip-name-resolve >/dev/null
  MARIADB_PORT=$(free_port)
  export MARIADB_PORT
  LD_LIBRARY_PATH=$libraries serve_mysql "$home/sbin/mariadbd" "$data" "$MARIADB_PORT" --basedir="$home" --character-set-server=utf8mb4
}

# Takes the program, its folder, its port and further options.
serve_mysql() {
  "$1" --no-defaults --user="$(id -un)" --datadir="$2" --bind-address=127.0.0.1 --port="$3" --socket="$2/socket" \
    --innodb-flush-log-at-trx-commit=0 "${@:4}" 2>"$2.log" &
  started+=($!)
  for _ in {1..120}; do
    if grep -q "ready for connections" "$2.log"; then return; fi
    sleep 0.5
  done
  cat "$2.log"
  return 1
}

free_port() {
  "$PYTHON" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

stop_databases() {
  if ((${#started[@]})); then
    kill -KILL "${started[@]}" || true
  fi
  if [[ -n ${postgresql_data:-} ]]; then
    as_postgresql pg_ctl stop --wait --silent --mode immediate || true
    rm -rf "$postgresql_data"
  fi
}

as_postgresql() {
  (cd "$postgresql_data" && "${postgresql_owner[@]}" "$(command -v "$1")" -D "$postgresql_data" "${@:2}")
}
