package io.arrowflux.transport.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.arrowflux.column.RecordBatch;
import io.arrowflux.rows.Rows;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.media.MediaTypes;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.AnnotatedBeanDefinitionReader;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.mock.web.MockServletContext;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.support.GenericWebApplicationContext;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.config.annotation.EnableWebMvc;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestResponseBodyMethodProcessor;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;
import reactor.core.publisher.Flux;

/** The application's own handlers, advice and settings hold for Arrow too. */
class MvcChainTest {
  private static final String ARROW_OR_JSON = MediaTypes.STREAM + ", application/json;q=0.5";

  record User(String name, String card) {}

  @RestController
  static class Users {
    final CountDownLatch holding = new CountDownLatch(1);
    final CountDownLatch release = new CountDownLatch(1);

    @GetMapping("/users")
    List<User> users() {
      return List.of(new User("Ada", "4111"));
    }

    @GetMapping("/batch")
    RecordBatch batch() {
      return Rows.of(User.class).toBatch(users());
    }

    @GetMapping("/never")
    Flux<RecordBatch> never() {
      return Flux.never();
    }

    @PostMapping("/hold")
    int hold(@RequestBody List<Uploads.Note> notes) throws InterruptedException {
      holding.countDown();
      release.await();
      return notes.size();
    }
  }

  @Configuration
  @EnableWebMvc
  static class Enabled {}

  private final GenericWebApplicationContext context =
      new GenericWebApplicationContext(new MockServletContext());
  private final Users users = new Users();
  private RequestMappingHandlerAdapter adapter;

  @AfterEach
  void close() {
    context.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHandlerThatMasksIsNotPassedBy(boolean installedLate) throws Exception {
    MockMvc mvc = start(early -> {});
    if (installedLate) {
      ArrowMvc.register(adapter);
    }
    adapter.setReturnValueHandlers(
        adapter.getReturnValueHandlers().stream()
            .map(each -> each instanceof RequestResponseBodyMethodProcessor ? masking(each) : each)
            .toList());
    if (!installedLate) {
      ArrowMvc.register(adapter);
    }

    assertThat(text(mvc, "/users", "application/json")).contains("****").doesNotContain("4111");
    assertThat(text(mvc, "/users", ARROW_OR_JSON)).contains("****").doesNotContain("4111");
    assertThat(text(mvc, "/batch", MediaTypes.STREAM))
        .contains("Ada", "arrowflux")
        .doesNotContain("4111");
  }

  @Test
  void adviceThatIsSetOnTheAdapterIsNotPassedBy() throws Exception {
    var advice =
        new ResponseBodyAdvice<Object>() {
          @Override
          public boolean supports(
              MethodParameter returned, Class<? extends HttpMessageConverter<?>> converter) {
            return true;
          }

          @Override
          public Object beforeBodyWrite(
              Object body,
              MethodParameter returned,
              MediaType type,
              Class<? extends HttpMessageConverter<?>> converter,
              ServerHttpRequest request,
              ServerHttpResponse response) {
            return masked(body);
          }
        };
    MockMvc mvc = start(early -> early.setResponseBodyAdvice(List.of(advice)));
    ArrowMvc.register(adapter);

    assertThat(text(mvc, "/users", ARROW_OR_JSON)).contains("****").doesNotContain("4111");
    assertThat(text(mvc, "/batch", MediaTypes.STREAM))
        .contains("Ada", "arrowflux")
        .doesNotContain("4111");
  }

  @Test
  void theAsyncTimeoutHolds() throws Exception {
    MockMvc mvc = start(early -> early.setAsyncRequestTimeout(50));
    ArrowMvc.register(adapter);

    assertThat(
            mvc.perform(MockMvcRequestBuilders.get("/never")).andReturn().getResponse().getStatus())
        .isEqualTo(503);
  }

  @Test
  void bodiesThatAreReadWholeShareOneBudget() throws Exception {
    MockMvc mvc = start(early -> {});
    ArrowMvc.register(adapter, TransportOptions.defaults().withMaxMemoryBytes(3 << 20));
    var first = new FutureTask<>(() -> hold(mvc, 2_000));
    new Thread(first).start();
    users.holding.await();

    assertThat(hold(mvc, 2_000)).isEqualTo(503);
    users.release.countDown();
    assertThat(first.get()).isEqualTo(200);
    assertThat(hold(mvc, 2_000)).isEqualTo(200);
    assertThat(hold(mvc, 4_000)).isEqualTo(413);
  }

  private MockMvc start(Consumer<RequestMappingHandlerAdapter> beforeInitialization) {
    new AnnotatedBeanDefinitionReader(context).register(Enabled.class);
    context.registerBean(Users.class, () -> users);
    context
        .getBeanFactory()
        .addBeanPostProcessor(
            new BeanPostProcessor() {
              @Override
              public Object postProcessBeforeInitialization(Object bean, String name) {
                if (bean instanceof RequestMappingHandlerAdapter early) {
                  beforeInitialization.accept(early);
                }
                return bean;
              }
            });
    context.refresh();
    adapter = context.getBean(RequestMappingHandlerAdapter.class);
    return MockMvcBuilders.webAppContextSetup(context).build();
  }

  private static int hold(MockMvc mvc, int rows) throws Exception {
    return mvc.perform(
            MockMvcRequestBuilders.post("/hold")
                .contentType(MediaTypes.STREAM)
                .content(RoutesContract.notes(1_000, rows)))
        .andReturn()
        .getResponse()
        .getStatus();
  }

  private static String text(MockMvc mvc, String path, String accept) throws Exception {
    return mvc.perform(MockMvcRequestBuilders.get(path).header("Accept", accept))
        .andReturn()
        .getResponse()
        .getContentAsString(StandardCharsets.ISO_8859_1);
  }

  private static Object masked(Object body) {
    return body instanceof RecordBatch batch
        ? batch.drop("card")
        : List.of(new User("Ada", "****"));
  }

  private static HandlerMethodReturnValueHandler masking(HandlerMethodReturnValueHandler springs) {
    return new HandlerMethodReturnValueHandler() {
      @Override
      public boolean supportsReturnType(MethodParameter returned) {
        return springs.supportsReturnType(returned);
      }

      @Override
      public void handleReturnValue(
          Object value,
          MethodParameter returned,
          ModelAndViewContainer container,
          NativeWebRequest web)
          throws Exception {
        springs.handleReturnValue(masked(value), returned, container, web);
      }
    };
  }
}
