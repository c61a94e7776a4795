<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.arrowflux</groupId>
    <artifactId>arrowflux-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>arrowflux-bench</artifactId>
  <description>Runs every benchmark beside its peer, and reports. Arrow Flight is here, apart from our Netty.</description>

  <properties>
    <!-- The version that Arrow is built with. -->
    <netty.version>4.2.9.Final</netty.version>
    <!-- A folder of workloads; those that it lacks are generated. -->
    <bench.workloads/>
    <!-- A regular expression for the cases to run. -->
    <bench.only>.*</bench.only>
    <!-- Each case is reported by its median run. -->
    <bench.runs>1</bench.runs>
    <!-- The length of each iteration, of the warm-up too. -->
    <bench.millis>250</bench.millis>
    <!-- The compression cases are skipped unless this has pyarrow. -->
    <bench.python>python3</bench.python>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-codec</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>flight-core</artifactId>
      <version>${arrow.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <workingDirectory>${project.parent.basedir}</workingDirectory>
              <classpathScope>test</classpathScope>
              <arguments>
                <argument>-Dbench.workloads=${bench.workloads}</argument>
                <argument>-Dbench.only=${bench.only}</argument>
                <argument>-Dbench.runs=${bench.runs}</argument>
                <argument>-Dbench.millis=${bench.millis}</argument>
                <argument>-Dbench.python=${bench.python}</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>io.arrowflux.bench.report.Benchmarks</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
