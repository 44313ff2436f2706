package org.shardscope.app.workbench.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.support.AtomicFile;

class StoreTest {
    @TempDir
    private Path folder;

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    @Test
    void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
        Path file = Files.writeString(folder.resolve("old.csv"), "old");
        assertThatThrownBy(() -> AtomicFile.write(file, out -> {
                    out.write("x".repeat(200_000));
                    throw new IOException("disk full");
                }))
                .hasMessage("disk full");
        assertThat(file).hasContent("old");
        assertThat(files()).containsExactly(file);
    }

    @Test
    void aFileKeepsItsMarkLineEndsPermissionsAndLink() throws IOException {
        Path real = Files.writeString(folder.resolve("a.sql"), "\uFEFFSELECT 'é';\r\n");
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link.sql"), real);
        SqlFile.Opened opened = SqlFile.read(link);
        assertThat(opened.text()).isEqualTo("SELECT 'é';\n");
        SqlFile saved = SqlFile.write(link, opened.text() + "DO 1;\n", Optional.of(opened.file()));
        assertThat(Files.readString(real)).isEqualTo("\uFEFFSELECT 'é';\r\nDO 1;\r\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-------");
        assertThat(saved.changedOnDisk()).isFalse();
        Files.writeString(real, "DO 2;");
        assertThat(saved.changedOnDisk()).isTrue();
    }

    @Test
    void refusesAFileThatItWouldMisread() throws IOException {
        assertThatThrownBy(() ->
                        SqlFile.read(Files.write(folder.resolve("latin1.sql"), new byte[] {'\'', (byte) 0xE9, '\''})))
                .hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> SqlFile.read(Files.write(folder.resolve("big.sql"), new byte[9 << 20])))
                .hasMessageContaining("limit of 8 MB");
    }

    @Test
    void tabsComeBackInOrderAndUnreadableOnesAreLeftAlone() throws IOException {
        SavedTabs drafts = new SavedTabs(folder);
        SavedTab second = new SavedTab("a", 2, "Query 2", "shop:-80", "SELECT 'é'", null, null);
        SavedTab first = new SavedTab("b", 1, "Query 1", "", "DO 1", null, null);
        Stream.of(second, first, new SavedTab("c", 3, "Closed", "", "", null, null))
                .forEach(drafts::put);
        drafts.flush();
        drafts.remove("c");
        drafts.flush();
        Path newer = Files.writeString(folder.resolve("newer.json"), "{\"version\": 3}");
        Files.writeString(folder.resolve("damaged.json"), "{\"version\": 1, \"te");
        Files.writeString(folder.resolve("partial.json"), "{\"version\": 1}");
        SavedTabs.Restored restored = new SavedTabs(folder).read();
        assertThat(restored.drafts()).containsExactly(first, second);
        assertThat(restored.problems()).hasSize(3).anyMatch(problem -> problem.contains("a newer Shardscope"));
        assertThat(newer).hasContent("{\"version\": 3}");
    }

    @Test
    void aSavedTabFollowsItsFileAndAnEditedOneKeepsItsText() throws IOException {
        String account = "CREATE USER me IDENTIFIED BY 'hunter2';";
        SqlFile changed = SqlFile.write(folder.resolve("changed.sql"), "DO 1", Optional.empty());
        SqlFile secret = SqlFile.write(folder.resolve("secret.sql"), account, Optional.empty());
        SavedTabs drafts = new SavedTabs(folder);
        drafts.put(new SavedTab("clean", 1, "", "", "DO 1", changed, null));
        drafts.put(new SavedTab("edited", 2, "", "", "DO 1, 2", changed, null));
        drafts.put(new SavedTab("secret", 3, "", "", account, secret, null));
        drafts.flush();
        Files.writeString(changed.location(), "DO 3");
        assertThat(folder.resolve("secret.json")).content().doesNotContain("hunter2");
        assertThat(drafts.read().drafts()).extracting(SavedTab::text).containsExactly("DO 3", "DO 1, 2", account);
    }

    @Test
    void historyFindsWordsAndHoldsNoPassword() throws Exception {
        StatementHistory history = new StatementHistory(folder.resolve("with space?"));
        history.add(Stream.of(
                        "SELECT 'Ünï' FROM a",
                        "SELECT 100 FROM b",
                        "CREATE USER me IDENTIFIED BY 'hunter2'",
                        "SELECT '1%' FROM b")
                .map(sql -> new StatementHistory.Entry(Instant.EPOCH, "shop", sql, "1 row", false))
                .toList());
        assertThat(history.search("b select"))
                .extracting(StatementHistory.Entry::sql)
                .containsExactly("SELECT '1%' FROM b", "SELECT 100 FROM b");
        assertThat(history.search("1%")).hasSize(1);
        assertThat(history.search("üNÏ")).hasSize(1);
        Path file = folder.resolve("with space?/history.db");
        assertThat(new String(Files.readAllBytes(file), UTF_8))
                .contains("CREATE USER me")
                .doesNotContain("hunter2");

        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                var statement = database.createStatement()) {
            statement.execute("PRAGMA user_version = 2");
        }
        byte[] before = Files.readAllBytes(file);
        assertThatThrownBy(history::clear).hasMessageContaining("a newer Shardscope");
        assertThat(file).hasBinaryContent(before);
    }
}
