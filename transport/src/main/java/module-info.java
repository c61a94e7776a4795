/** Arrow streams over TCP, HTTP, WebSocket and Flight on Reactor Netty, and in Spring. */
module io.arrowflux.transport {
  requires transitive io.arrowflux.codec;
  requires transitive reactor.netty.core;
  requires transitive reactor.netty.http;
  requires transitive io.netty.transport;
  requires io.netty.buffer;
  requires io.netty.codec;
  requires io.netty.codec.http;
  requires io.netty.common;
  requires io.netty.handler;
  // Reactor Netty is an automatic module, so it cannot ask for these itself.

  requires io.netty.codec.http2;
  requires io.netty.handler.proxy;
  requires io.netty.resolver.dns;
  requires io.netty.transport.unix.common;
  requires static io.netty.codec.compression; // in Netty 4.1, a part of io.netty.codec
  requires static io.netty.transport.classes.epoll;
  requires jdk.net;
  requires static java.sql;
  requires static micrometer.core;
  requires static micrometer.observation;
  requires static spring.core;
  requires static spring.web;
  requires static spring.beans;
  requires static spring.context;
  requires static spring.webmvc;
  requires static jakarta.servlet;
  requires static com.fasterxml.jackson.annotation;
  requires static com.fasterxml.jackson.databind;
  requires static tools.jackson.databind;

  exports io.arrowflux.transport;
  exports io.arrowflux.transport.flight;
  exports io.arrowflux.transport.flight.sql;
  exports io.arrowflux.transport.http;
  exports io.arrowflux.transport.micrometer;
  exports io.arrowflux.transport.spring;
  exports io.arrowflux.transport.tcp;
  exports io.arrowflux.transport.websocket;
}
