package io.arrowflux.boot;

import io.arrowflux.transport.StreamListener;
import io.arrowflux.transport.TransportOptions;
import io.arrowflux.transport.micrometer.ArrowMetrics;
import io.arrowflux.transport.spring.ArrowCodecs;
import io.arrowflux.transport.spring.ArrowMvc;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.codec.CodecConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Registers Arrow with WebFlux, WebClient and Spring MVC, whichever the application has.
 *
 * <p>All use one {@link TransportOptions} bean, which is made from the {@code arrowflux.*}
 * properties and a {@link StreamListener} bean. The application may define either itself.
 */
@AutoConfiguration
@EnableConfigurationProperties(ArrowProperties.class)
public final class ArrowAutoConfiguration {
  ArrowAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  TransportOptions arrowfluxOptions(
      ArrowProperties properties, ObjectProvider<StreamListener> listener) {
    TransportOptions options = properties.toOptions();
    return options.withListener(listener.getIfAvailable(options::listener));
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class Metrics {
    @Bean
    @ConditionalOnMissingBean
    StreamListener arrowfluxMetrics(ObjectProvider<MeterRegistry> registries) {
      MeterRegistry registry = registries.getIfUnique();
      return registry == null ? new StreamListener() {} : ArrowMetrics.of(registry, "spring");
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({
    org.springframework.boot.web.codec.CodecCustomizer.class,
    CodecConfigurer.class
  })
  static class Boot3Codecs {
    @Bean
    org.springframework.boot.web.codec.CodecCustomizer arrowfluxBoot3Codecs(
        TransportOptions options) {
      return codecs -> ArrowCodecs.register(codecs, options);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(org.springframework.boot.http.codec.CodecCustomizer.class)
  static class Boot4Codecs {
    @Bean
    org.springframework.boot.http.codec.CodecCustomizer arrowfluxBoot4Codecs(
        TransportOptions options) {
      return codecs -> ArrowCodecs.register(codecs, options);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(RequestMappingHandlerAdapter.class)
  static class Mvc {
    @Bean
    SmartInitializingSingleton arrowfluxMvc(
        ObjectProvider<RequestMappingHandlerAdapter> adapters, TransportOptions options) {
      return () -> adapters.forEach(adapter -> ArrowMvc.register(adapter, options));
    }
  }
}
