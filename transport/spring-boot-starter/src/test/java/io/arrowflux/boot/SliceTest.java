package io.arrowflux.boot;

import static io.arrowflux.transport.http.ArrowHttp.STREAM_TYPE;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.MockMvc;

/** Boot's test slices load only the auto-configurations that list themselves for them. */
class SliceTest {
  @Nested
  @WebFluxTest
  class OfWebFlux {
    @Test
    void serverAndClientSpeakArrow(@Autowired WebTestClient web) {
      web.get()
          .uri("/orders")
          .header("Accept", STREAM_TYPE)
          .exchange()
          .expectHeader()
          .contentType(STREAM_TYPE)
          .expectBodyList(Shop.Order.class)
          .contains(new Shop.Order(7, "tea", null));
    }
  }

  @Nested
  @WebMvcTest
  class OfMvc {
    @Test
    void theServerSpeaksArrow(@Autowired MockMvc mvc) throws Exception {
      mvc.perform(get("/orders").accept(STREAM_TYPE)).andExpect(content().contentType(STREAM_TYPE));
    }
  }
}
