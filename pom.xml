<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.arrowflux</groupId>
  <artifactId>arrowflux-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>arrowflux</name>
  <description>Apache Arrow IPC as non-blocking Project Reactor operators</description>

  <modules>
    <module>codec</module>
    <module>codec/text</module>
    <module>codec/parquet</module>
    <module>transport</module>
    <module>transport/bom</module>
    <module>transport/spring-boot-starter</module>
    <module>examples</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <arrow.version>19.0.0</arrow.version>
    <netty.version>4.2.20.Final</netty.version>
    <spring.version>7.1.0</spring.version>
    <jackson.version>3.3.0</jackson.version>
    <kafka.version>4.4.0</kafka.version>
    <h2.version>2.4.240</h2.version>
    <!-- Reactor ships automatic modules, and some libraries omit their annotations' classes. -->
    <javac.lint>-Xlint:all,-requires-automatic,-requires-transitive-automatic,-processing,-classfile</javac.lint>
    <!-- Tests are over before the optimising compiler pays off, and many of them wait. -->
    <quick.flags>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</quick.flags>
    <argLine>${quick.flags}</argLine>
    <forkCount>2</forkCount>
    <!-- For tests with BlockHound or Arrow Java. The product itself needs no flag. -->
    <blockhound.flags>-XX:+AllowRedefinitionToAddDeleteMethods -XX:+EnableDynamicAgentLoading</blockhound.flags>
    <arrow.flags>--add-opens=java.base/java.nio=ALL-UNNAMED</arrow.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.projectreactor</groupId>
        <artifactId>reactor-bom</artifactId>
        <version>2026.0.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>5.14.5</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.arrowflux</groupId>
        <artifactId>arrowflux-codec</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.arrowflux</groupId>
        <artifactId>arrowflux-text</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.arrowflux</groupId>
        <artifactId>arrowflux-parquet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.arrowflux</groupId>
        <artifactId>arrowflux-transport</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>1.0.0</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.20</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-nop</artifactId>
        <version>2.0.20</version>
      </dependency>
      <dependency>
        <groupId>io.projectreactor.tools</groupId>
        <artifactId>blockhound</artifactId>
        <version>1.0.17.RELEASE</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>1.5.1</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.projectreactor</groupId>
      <artifactId>reactor-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <version>3.6.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-source-plugin</artifactId>
          <version>3.4.0</version>
          <executions>
            <execution>
              <goals>
                <goal>jar-no-fork</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-javadoc-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <doclint>all,-missing</doclint>
            <quiet>true</quiet>
            <detectOfflineLinks>false</detectOfflineLinks>
          </configuration>
          <executions>
            <execution>
              <phase>verify</phase>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <showWarnings>true</showWarnings>
            <compilerArgs>
              <arg>${javac.lint}</arg>
            </compilerArgs>
          </configuration>
          <executions>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <useModulePath>false</useModulePath>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <useModulePath>false</useModulePath>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- The libraries, which are the modules with a descriptor. -->
    <profile>
      <id>library</id>
      <activation>
        <file>
          <exists>${basedir}/src/main/java/module-info.java</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Error Prone and Spotless on all code, NullAway on the source. Needs JDK 17. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.42.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.arrowflux</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -XepExcludedPaths:.*/generated-test-sources/.*</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.11.0</version>
            <configuration>
              <java>
                <includes>
                  <include>src/**/*.java</include>
                </includes>
                <googleJavaFormat>
                  <version>1.28.0</version>
                </googleJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Arrow Java's Flight, as a peer for a test of the transport's. -->
    <profile>
      <id>flight-peer</id>
      <modules>
        <module>transport/flight-peer</module>
      </modules>
    </profile>

    <!-- The transport's profile of the same name runs its load test alone. -->
    <profile>
      <id>load</id>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>

    <!-- Runs the benchmarks in place of the tests. -->
    <profile>
      <id>bench</id>
      <modules>
        <module>transport/flight-peer</module>
        <module>examples/bench</module>
      </modules>
      <properties>
        <skipTests>true</skipTests>
        <maven.javadoc.skip>true</maven.javadoc.skip>
      </properties>
    </profile>

    <!-- Runs Jazzer in place of the tests, in each module that names a fuzz.package and a fuzz.target. -->
    <profile>
      <id>fuzz</id>
      <properties>
        <skipTests>true</skipTests>
        <fuzz.seconds>600</fuzz.seconds>
        <fuzz.class>${fuzz.package}.${fuzz.target}Target</fuzz.class>
        <fuzz.corpus>${project.build.directory}/fuzz/${fuzz.target}</fuzz.corpus>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <pluginManagement>
          <plugins>
            <plugin>
              <groupId>org.codehaus.mojo</groupId>
              <artifactId>exec-maven-plugin</artifactId>
              <version>3.6.4</version>
              <configuration>
                <executable>${java.home}/bin/java</executable>
                <classpathScope>test</classpathScope>
                <workingDirectory>${project.build.directory}</workingDirectory>
              </configuration>
              <executions>
                <execution>
                  <id>seeds</id>
                  <phase>test</phase>
                  <goals>
                    <goal>exec</goal>
                  </goals>
                  <configuration>
                    <commandlineArgs>-cp %classpath ${fuzz.class} "${fuzz.corpus}"</commandlineArgs>
                  </configuration>
                </execution>
                <execution>
                  <id>jazzer</id>
                  <phase>test</phase>
                  <goals>
                    <goal>exec</goal>
                  </goals>
                  <configuration>
                    <!-- Jazzer scans the whole class path as it starts, which takes this much heap.
                         Its check of Unsafe crashes on Netty's queues. -->
                    <commandlineArgs>-Xmx1g -XX:+UseSerialGC -Dio.netty.noUnsafe=true
                      -cp %classpath com.code_intelligence.jazzer.Jazzer
                      --target_class=${fuzz.class}
                      --instrumentation_includes=io.arrowflux.**
                      -max_total_time=${fuzz.seconds} -timeout=60 -print_final_stats=1 "${fuzz.corpus}"</commandlineArgs>
                  </configuration>
                </execution>
              </executions>
            </plugin>
          </plugins>
        </pluginManagement>
      </build>
    </profile>
  </profiles>
</project>
