package io.arrowflux.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the manual true to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)]+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");

  @Test
  void everySnippetIsCodeThatTheBuildCompiles() throws IOException {
    List<String> sources = new ArrayList<>();
    for (String module :
        List.of(
            "codec",
            "codec/text",
            "codec/parquet",
            "transport",
            "transport/spring-boot-starter",
            "examples")) {
      for (Path source : filesIn(ROOT.resolve(module).resolve("src"), ".java")) {
        sources.add(withoutIndentation(Files.readString(source)));
      }
    }
    List<String> snippets = new ArrayList<>();
    for (Path page : pages()) {
      snippets.addAll(matches(JAVA_BLOCK, page));
    }

    assertThat(snippets).isNotEmpty();
    assertThat(snippets.stream().map(ManualTest::withoutIndentation))
        .filteredOn(snippet -> sources.stream().noneMatch(source -> source.contains(snippet)))
        .isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    for (Path page : pages()) {
      assertThat(matches(LOCAL_LINK, page))
          .allSatisfy(
              link -> {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                assertThat(target).exists();
                if (parts.length > 1) {
                  assertThat(matches(HEADING, target)).map(ManualTest::anchorOf).contains(parts[1]);
                }
              });
    }
  }

  @Test
  void theImportsPageListsEveryPublicClass() throws IOException {
    String page = Files.readString(ROOT.resolve("docs/imports.md"));
    for (String module : List.of("codec", "codec/text", "codec/parquet", "transport")) {
      Path sources = ROOT.resolve(module).resolve("src/main/java");
      List<String> packages =
          matches(Pattern.compile("exports ([\\w.]+);"), sources.resolve("module-info.java"));
      assertThat(packages)
          .isNotEmpty()
          .allSatisfy(
              name ->
                  assertThat(page)
                      .contains(
                          "| `%s` | %s |"
                              .formatted(
                                  name, publicClassesIn(sources.resolve(name.replace('.', '/'))))));
    }
  }

  private static String publicClassesIn(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    for (Path source : filesIn(folder, ".java")) {
      String code = Files.readString(source);
      if (source.getParent().equals(folder)
          && code.contains("\npublic ")
          && !code.contains("@hidden")) {
        names.add(source.getFileName().toString().replace(".java", ""));
      }
    }
    return names.stream().sorted().collect(Collectors.joining("`, `", "`", "`"));
  }

  private static String anchorOf(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>(filesIn(ROOT.resolve("docs"), ".md"));
    pages.addAll(List.of(ROOT.resolve("README.md"), ROOT.resolve("CONTRIBUTING.md")));
    return pages;
  }

  private static List<Path> filesIn(Path folder, String suffix) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> path.toString().endsWith(suffix)).toList();
    }
  }

  private static List<String> matches(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().map(match -> match.group(1)).toList();
  }

  private static String withoutIndentation(String code) {
    return code.lines().map(String::strip).collect(Collectors.joining("\n", "\n", "\n"));
  }
}
