package io.arrowflux.transport.spring;

import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.guard.SharedLimits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Teaches Spring MVC's controllers to read and write the bodies that {@link ArrowCodecs} lists.
 *
 * <pre>{@code
 * ArrowMvc.register(context.getBean(RequestMappingHandlerAdapter.class));
 * }</pre>
 *
 * <p>A response is written batch by batch on the request's thread, a Flux too. A request is
 * streamed into a Flux or an ArrowStream, and read whole into a List or one value.
 */
@SuppressWarnings("exports") // only a module that reads Spring can call this
public final class ArrowMvc {
  private ArrowMvc() {}

  /** Registers with the default options. */
  public static void register(RequestMappingHandlerAdapter adapter) {
    register(adapter, TransportOptions.defaults());
  }

  /**
   * Registers with these options, in place of any earlier registration.
   *
   * @throws IllegalStateException if the adapter has not been initialized
   */
  public static void register(RequestMappingHandlerAdapter adapter, TransportOptions options) {

    SharedLimits limits = SharedLimits.ofServer(options);
    List<HandlerMethodArgumentResolver> resolvers =
        without(MvcReader.class, adapter.getArgumentResolvers());
    resolvers.add(0, new MvcReader(limits, adapter, resolvers));
    adapter.setArgumentResolvers(resolvers);
    List<HandlerMethodReturnValueHandler> handlers =
        without(MvcWriter.class, adapter.getReturnValueHandlers());
    handlers.add(0, new MvcWriter(limits, adapter, handlers));
    adapter.setReturnValueHandlers(handlers);
    adapter.getMessageConverters().removeIf(MvcConverter.class::isInstance);
    adapter.getMessageConverters().add(0, new MvcConverter());
  }

  private static <T> List<T> without(Class<?> ours, @Nullable List<T> all) {
    if (all == null) {
      throw new IllegalStateException("register Arrow after the adapter has been initialized");
    }
    List<T> rest = new ArrayList<>(all);
    rest.removeIf(ours::isInstance);
    return rest;
  }
}
