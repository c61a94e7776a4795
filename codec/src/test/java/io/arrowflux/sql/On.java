package io.arrowflux.sql;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Runs a test on each driver of these databases, as far as they are there. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(allowZeroInvocations = true)
@ArgumentsSource(On.Databases.class)
@interface On {
  String DIALECTS = "h2 duckdb sqlite postgresql mysql mariadb";

  String value() default DIALECTS;

  boolean jdbc() default true;

  boolean r2dbc() default true;

  final class Databases extends AnnotationBasedArgumentsProvider<On> {
    @Override
    protected Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context, On on) {
      String reactive = on.value().replaceAll("duckdb|sqlite|hsqldb|derby", "");
      return Stream.concat(
              Db.of(on.jdbc() ? on.value() : "", false), Db.of(on.r2dbc() ? reactive : "", true))
          .map(Arguments::of);
    }
  }
}
