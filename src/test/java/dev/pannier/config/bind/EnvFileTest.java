package dev.pannier.config.bind;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.config.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnvFileTest {
  @TempDir Path folder;

  @Test
  void readsTheFileAsPeopleWriteIt() throws IOException {
    Files.writeString(
        folder.resolve(".env"),
        "\uFEFF"
            + """
            # a comment

            export HOST = db.example # where it is
            GIVEN=from the file
            EMPTY= # nothing
            HASH=#pa#ss=w$rd
            SINGLE='a "b" # \\n ${HOST}'
            DOUBLE="a \\"b\\" # \\n \\${HOST} ${HOST} C:\\temp"  # a comment
            LINES="one
            two"
            URL=https://${HOST}/${GIVEN}\
            """
                .replace("\n", "\r\n"));

    Project project = Project.read(folder, Map.of("GIVEN", "inherited"));

    assertThat(project.environment())
        .isEqualTo(
            Map.of(
                "HOST", "db.example",
                "GIVEN", "inherited",
                "EMPTY", "",
                "HASH", "#pa#ss=w$rd",
                "SINGLE", "a \"b\" # \\n ${HOST}",
                "DOUBLE", "a \"b\" # \n ${HOST} db.example C:\\temp",
                "LINES", "one\ntwo",
                "URL", "https://db.example/inherited"));
    assertThat(project.toString()).doesNotContain("db.example");
  }

  @Test
  void readsWhatPowerShellWrites() throws IOException {
    Files.writeString(folder.resolve(".env"), "\uFEFFCITY=Zürich\r\n", UTF_16LE);
    assertThat(EnvFile.merge(folder, Map.of())).isEqualTo(Map.of("CITY", "Zürich"));
  }

  @Test
  void passesOverAFolderOfThatName() throws IOException {
    Files.createDirectory(folder.resolve(".env"));
    assertThat(EnvFile.merge(folder, Map.of("A", "1"))).isEqualTo(Map.of("A", "1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter2", "B: hunter2", "B=\"hunter2", "B='a' hunter2", "B=${hunter2}"})
  void namesABadLineWithoutQuotingIt(String line) throws IOException {
    Files.writeString(folder.resolve(".env"), "A='1\n2'\n" + line + "\nC=3\n");
    assertThatThrownBy(() -> Project.read(folder, Map.of()))
        .hasMessageStartingWith(".env:3: ")
        .hasMessageNotContaining("hunter2");
  }
}
