package io.arrowflux.boot;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

class MvcShopTest extends ShopContract {
  @Override
  SpringApplicationBuilder onStack(SpringApplicationBuilder shop) {
    return shop.web(WebApplicationType.SERVLET).lazyInitialization(true);
  }
}
