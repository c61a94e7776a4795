<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.arrowflux</groupId>
    <artifactId>arrowflux-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>arrowflux-transport</artifactId>
  <description>Arrow streams over TCP, HTTP and WebSocket on Reactor Netty, and in Spring WebFlux</description>

  <dependencies>
    <dependency>
      <groupId>io.arrowflux</groupId>
      <artifactId>arrowflux-codec</artifactId>
    </dependency>
    <dependency>
      <groupId>io.projectreactor.netty</groupId>
      <artifactId>reactor-netty-http</artifactId>
    </dependency>
  </dependencies>
</project>
