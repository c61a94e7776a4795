package io.arrowflux.transport.spring;

import static io.arrowflux.transport.http.ArrowHttp.STREAM_TYPE;

import io.arrowflux.transport.TransportOptions;
import java.lang.reflect.Type;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotatedBeanDefinitionReader;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.mock.web.MockServletContext;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.client.MockMvcWebTestClient;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.support.GenericWebApplicationContext;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;

class MvcTest extends RoutesContract {
  @Configuration
  @EnableWebMvc
  static class Enabled {}

  @RestController
  static class Advised {
    @RequestMapping("/advised")
    List<Shown> all(@RequestBody(required = false) List<Shown> upload) {
      return upload == null ? List.of(new Shown("Ada", "admin")) : upload;
    }
  }

  @ControllerAdvice(assignableTypes = Advised.class)
  static class Censor extends RequestBodyAdviceAdapter implements ResponseBodyAdvice<Object> {
    @Override
    public boolean supports(
        MethodParameter returned, Class<? extends HttpMessageConverter<?>> converter) {
      return converter.getName().contains("Jackson");
    }

    @Override
    public boolean supports(
        MethodParameter body, Type type, Class<? extends HttpMessageConverter<?>> converter) {
      return supports(body, converter);
    }

    @Override
    public Object beforeBodyWrite(
        Object body,
        MethodParameter returned,
        MediaType type,
        Class<? extends HttpMessageConverter<?>> converter,
        ServerHttpRequest request,
        ServerHttpResponse response) {
      return List.of();
    }
  }

  private final GenericWebApplicationContext context =
      new GenericWebApplicationContext(new MockServletContext());

  @Override
  WebTestClient.Builder serve(Routes routes) {
    new AnnotatedBeanDefinitionReader(context)
        .register(Enabled.class, Advised.class, Censor.class, Uploads.class);
    context.registerBean(Routes.class, () -> routes);
    context.refresh();
    ArrowMvc.register(context.getBean(RequestMappingHandlerAdapter.class));
    ArrowMvc.register(
        context.getBean(RequestMappingHandlerAdapter.class),
        TransportOptions.defaults().withMaxMessageBytes(WHOLE_BODY_LIMIT));
    return MockMvcWebTestClient.bindToApplicationContext(context).configureClient();
  }

  @AfterAll
  void close() {
    context.close();
  }

  @Test
  void arrowIsNoWayAroundTheApplicationsAdvice() {
    get("/advised", ARROW_OR_JSON).expectBody(String.class).isEqualTo("[]");
    get("/advised", STREAM_TYPE).expectStatus().isEqualTo(406);
    post("/advised", ARROW, List.of(new Shown("Eve", "admin"))).expectStatus().isEqualTo(415);
  }
}
