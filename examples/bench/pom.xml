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
  <description>Every benchmark beside its peer, and the program that runs them and reports</description>

  <properties>
    <jmh.version>1.37</jmh.version>
    <!-- A folder of workloads; those that it lacks are generated. -->
    <bench.workloads/>
    <!-- The cases to run, with commas between them. Each is a name, or else a regular expression. -->
    <bench.only>.*</bench.only>
    <!-- Each case is reported by its median run. -->
    <bench.runs>1</bench.runs>
    <!-- The length of each measured iteration. The warm-up is in proportion. -->
    <bench.millis>250</bench.millis>
    <!-- Whether our side first works on other types, slices, and mapped and reused memory. -->
    <bench.afterOtherWork>false</bench.afterOtherWork>
    <!-- The cases beside pyarrow and Polars are skipped unless this has them. -->
    <bench.python>python3</bench.python>
    <!-- Whether the rows measured replace theirs in docs/performance.md and its chart. -->
    <bench.publish>false</bench.publish>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-transport</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-text</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-parquet</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
      <version>${arrow.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-unsafe</artifactId>
      <version>${arrow.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-jdbc</artifactId>
      <version>18.3.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
      <version>${h2.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.13</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Only to compile. Arrow Flight needs its own Netty, so it runs on the next one's class path. -->
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>flight-core</artifactId>
      <version>${arrow.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-flight-peer</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <type>pom</type>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>src/jmh/java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>jmh-alone</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeArtifactIds>jmh-core,jopt-simple,commons-math3</includeArtifactIds>
              <outputFile>${project.build.directory}/jmh.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
                <argument>-Dbench.afterOtherWork=${bench.afterOtherWork}</argument>
                <argument>-Dbench.python=${bench.python}</argument>
                <argument>-Dbench.publish=${bench.publish}</argument>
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
