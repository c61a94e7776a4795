# Sourced by the steps that use the built jars as another project would.

# Makes a local Maven repository that has this build's artifacts, and shares the others with the
# user's own. Sets version, and makes mvn use it.
publish_to_scratch() {
  repository=$(mktemp -d -p "$SCRATCH")/repository
  cp -rs ~/.m2/repository "$repository"
  rm -rf "$repository/io/arrowflux"
  version=$(sed -n 's/^version=//p' codec/target/maven-archiver/pom.properties)
  publish parent .
  publish bom transport/bom
  publish codec codec
  publish text codec/text
  publish parquet codec/parquet
  publish transport transport
  publish spring-boot-starter transport/spring-boot-starter
}

publish() {
  local name=arrowflux-$1-$version folder=$repository/io/arrowflux/arrowflux-$1/$version
  mkdir -p "$folder"
  cp "$2/pom.xml" "$folder/$name.pom"
  if [[ -d $2/src ]]; then
    cp "$2/target/$name.jar" "$folder"
  fi
}

mvn() {
  command mvn --batch-mode --quiet -Dmaven.repo.local="$repository" -Darrowflux.version="$version" "$@"
}
