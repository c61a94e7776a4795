package io.arrowflux.boot;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Boot chooses Tomcat whenever it is on the class path. */
class WebFluxOnTomcatShopTest extends ShopContract {
  @Override
  SpringApplicationBuilder onStack(SpringApplicationBuilder shop) {
    return shop.web(WebApplicationType.REACTIVE);
  }
}
