package dev.pannier.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import org.junit.jupiter.api.Test;

class PathGlobTest {
  @Test
  void aNumberHasAnyLengthAndOnlyDigits() {
    PathGlob glob = new PathGlob("{A_+([0-9]),b{x,y}}.csv");
    assertThat(List.of("a_9.csv", "A_1000.CSV", "by.csv")).allMatch(glob::matches);
    assertThat(List.of("a_.csv", "a_9_lines.csv", "a_9_1.csv")).noneMatch(glob::matches);
  }

  @Test
  void allElseIsAsInTheJdk() {
    String globs =
        "* ** **/a {**/,}a a?b a[!x]b a[a-c.]b a[\\^&&]b a[-,]b a,b a} a\\*b a+b (a) a.b";
    for (String written : globs.split(" ", -1)) {
      PathMatcher jdk = FileSystems.getDefault().getPathMatcher("glob:" + written);
      for (String path :
          "a x/y/a a/b axb abb a.b a^b a&b a\\b a-b a,b a} a*b a+b (a)".split(" ", -1)) {
        assertThat(new PathGlob(written).matches(path))
            .as("%s on %s", written, path)
            .isEqualTo(jdk.matches(Path.of(path)));
      }
    }
    for (String broken : List.of("a[", "a[]", "{a,b", "a\\", "[z-a]", "[a/b]")) {
      assertThatThrownBy(() -> new PathGlob(broken)).isInstanceOf(PatternSyntaxException.class);
    }
  }
}
