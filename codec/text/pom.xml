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
  <artifactId>arrowflux-text</artifactId>
  <description>Reads and writes CSV and JSON lines as Arrow streams</description>

  <dependencies>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-codec</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>${jackson.version}</version>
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
                <include>io/arrowflux/text/**</include>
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
        <fuzz.package>io.arrowflux.text</fuzz.package>
        <fuzz.target>Text</fuzz.target>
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
