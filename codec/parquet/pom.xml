<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.arrowflux</groupId>
    <artifactId>arrowflux-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>arrowflux-parquet</artifactId>
  <description>Reads and writes Parquet as Arrow streams, with no Hadoop</description>

  <dependencies>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-codec</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-format-structures</artifactId>
      <version>1.18.2</version>
    </dependency>
    <dependency>
      <groupId>org.xerial.snappy</groupId>
      <artifactId>snappy-java</artifactId>
      <version>1.1.10.12</version>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>2.0.0.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The codec's random schemas and values serve these tests too. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/../src/test/java</root>
              </compileSourceRoots>
              <testIncludes>
                <include>io/arrowflux/parquet/**</include>
                <include>io/arrowflux/testing/Plain.java</include>
                <include>io/arrowflux/testing/RandomTypes.java</include>
                <include>io/arrowflux/testing/RandomValues.java</include>
                <include>io/arrowflux/testing/Sample.java</include>
                <include>io/arrowflux/testing/Seeded.java</include>
                <include>io/arrowflux/testing/Seeds.java</include>
              </testIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>fuzz</id>
      <properties>
        <fuzz.package>io.arrowflux.parquet</fuzz.package>
        <fuzz.target>Parquet</fuzz.target>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
