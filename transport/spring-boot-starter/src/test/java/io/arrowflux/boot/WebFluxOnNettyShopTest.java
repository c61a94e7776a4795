package io.arrowflux.boot;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;

class WebFluxOnNettyShopTest extends ShopContract {
  @Override
  SpringApplicationBuilder onStack(SpringApplicationBuilder shop) {
    return shop.web(WebApplicationType.REACTIVE).sources(NettyReactiveWebServerFactory.class);
  }
}
