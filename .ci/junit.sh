# Sourced by the steps that run tests on a class path of their own.

# Takes a class path that has JUnit's console, and then the console's selectors.
run_tests() {
  java -ea -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+AllowRedefinitionToAddDeleteMethods \
    --add-opens=java.base/java.nio=ALL-UNNAMED -cp "$1" org.junit.platform.console.ConsoleLauncher \
    execute --disable-banner --details=summary --fail-if-no-tests "${@:2}"
}
