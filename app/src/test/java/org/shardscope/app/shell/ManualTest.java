package org.shardscope.app.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.ui.Destination;

class ManualTest {
    @Test
    void everyScreenHasAPageWithItsTablesPicturesAndLinks(@TempDir Path folder) throws IOException {
        Path project = Path.of("..").toRealPath();
        try (URLClassLoader pages =
                new URLClassLoader(new URL[] {project.toUri().toURL()}, null)) {
            Manual manual = new Manual(pages, folder);
            for (Destination screen : Destination.values()) {
                assertThat(manual.write(screen)).isNotEmptyFile().hasParent(folder.resolve("docs"));
            }
            assertThat(manual.write(Destination.MONITOR))
                    .hasFileName("monitor.html")
                    .content()
                    .contains("<table>", "<h2 id=", "href=\"incidents.html")
                    .doesNotContain(".md\"");
        }
        assertThat(folder.resolve("assets/screenshots/monitor.png")).isNotEmptyFile();
        assertThat(folder.resolve("docs/engine/sql.html")).content().contains("href=\"../../README.html\"");
    }
}
