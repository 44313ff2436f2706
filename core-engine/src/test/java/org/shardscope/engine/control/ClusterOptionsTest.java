package org.shardscope.engine.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterOptionsTest {
    private static final Path HOME = Path.of("/home/ann");

    @Test
    void onWindowsTheDataFolderIsNeverRelative() {
        assertThat(ClusterOptions.dataFolder("Windows 11", Map.of("LOCALAPPDATA", "/local"), HOME))
                .isEqualTo(Path.of("/local/Shardscope/data"));
        for (Map<String, String> environment : List.of(Map.<String, String>of(), Map.of("LOCALAPPDATA", ""))) {
            assertThat(ClusterOptions.dataFolder("Windows 11", environment, HOME))
                    .isEqualTo(HOME.resolve("AppData/Local/Shardscope/data"));
        }
    }
}
