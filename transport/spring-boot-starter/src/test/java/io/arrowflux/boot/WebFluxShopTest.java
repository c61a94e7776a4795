package io.arrowflux.boot;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

class WebFluxShopTest extends ShopContract {
  @Override
  SpringApplicationBuilder onStack(SpringApplicationBuilder shop) {
    return shop.web(WebApplicationType.REACTIVE);
  }
}
