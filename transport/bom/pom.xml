<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: whoever imports this would inherit its versions of Reactor, Netty and JUnit. -->
  <groupId>io.arrowflux</groupId>
  <artifactId>arrowflux-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <description>The versions of arrowflux's artifacts, and of nothing else</description>

  <dependencyManagement>
    <dependencies>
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
        <groupId>io.arrowflux</groupId>
        <artifactId>arrowflux-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
