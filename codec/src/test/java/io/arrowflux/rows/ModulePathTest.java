package io.arrowflux.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** An application module, built and run with the codec's required dependencies alone. */
class ModulePathTest {
  private static final String MODULE =
      """
      module app {
        requires io.arrowflux.codec;
        exports app;
        opens app.opened to io.arrowflux.codec;
      }
      """;
  private static final String MAIN =
      """
      package app;
      import io.arrowflux.ArrowFlux;
      import io.arrowflux.rows.Rows;
      import reactor.core.publisher.Flux;
      public class Main {
        public record Exported(int n) {}
        record Closed(int n) {}
        public static Object exported() { return copy(Exported.class, new Exported(1)); }
        public static Object closed() { return copy(Closed.class, new Closed(2)); }
        public static Object opened() { return app.opened.Factory.copy(); }
        public static <T extends Record> T copy(Class<T> type, T record) {
          Rows<T> rows = Rows.of(type);
          var bytes = ArrowFlux.encode(rows.stream(Flux.just(record)));
          return ArrowFlux.decode(bytes, rows::fromStream).blockLast();
        }
      }
      """;
  private static final String FACTORY =
      """
      package app.opened;
      public class Factory {
        private record Opened(int n) {}
        public static Object copy() { return app.Main.copy(Opened.class, new Opened(3)); }
      }
      """;

  @TempDir static Path directory;
  private static List<Path> path;

  @BeforeAll
  static void compile() throws Exception {
    path = new ArrayList<>();
    for (String member :
        List.of(
            Rows.class.getName(),
            Flux.class.getName(),
            Publisher.class.getName(),
            "org.jspecify.annotations.Nullable",
            "com.github.luben.zstd.Zstd",
            "net.jpountz.lz4.LZ4Factory")) {
      Class<?> type = Class.forName(member, false, Rows.class.getClassLoader());
      path.add(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    }
    Path classes = directory.resolve("classes");
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "-p",
                path.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)),
                "-d",
                classes.toString(),
                write("module-info.java", MODULE),
                write("Main.java", MAIN),
                write("Factory.java", FACTORY));
    assertThat(status).isZero();
    path.add(classes);
  }

  @Test
  void recordsMustBeExportedOrOpenedOnTheModulePath() throws Exception {
    Configuration modules =
        ModuleLayer.boot()
            .configuration()
            .resolve(ModuleFinder.of(path.toArray(Path[]::new)), ModuleFinder.of(), Set.of("app"));
    ClassLoader loader =
        ModuleLayer.boot()
            .defineModulesWithOneLoader(modules, ClassLoader.getPlatformClassLoader())
            .findLoader("app");

    assertThat(call(loader, "exported")).hasToString("Exported[n=1]");
    assertThat(call(loader, "opened")).hasToString("Opened[n=3]");
    assertThatThrownBy(() -> call(loader, "closed"))
        .cause()
        .hasMessageContaining("add \"opens app;\" to module app");
  }

  @Test
  void anyRecordWorksOnTheClassPath() throws Exception {
    List<URL> urls = new ArrayList<>();
    for (Path entry : path) {
      urls.add(entry.toUri().toURL());
    }

    // Left open, since Reactor's timer thread may yet load a class.
    var loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    assertThat(call(loader, "closed")).hasToString("Closed[n=2]");
  }

  private static String write(String name, String source) throws IOException {
    return Files.writeString(directory.resolve(name), source).toString();
  }

  private static Object call(ClassLoader loader, String method)
      throws ReflectiveOperationException {
    return loader.loadClass("app.Main").getMethod(method).invoke(null);
  }
}
