package org.shardscope.app.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.check.Severity;

class HealthSettingsTest {
    @TempDir
    Path folder;

    private static HealthFinding finding(Severity severity) {
        return new HealthFinding("id-headroom", severity, "shop.t.id", "", "", List.of(), new Fix.Manual(""));
    }

    @Test
    void aMutedFindingReturnsWhenItGrowsWorse() throws IOException {
        HealthSettings.update(folder, stored -> stored.withMutes(List.of(finding(WARNING)), true));
        HealthSettings settings = HealthSettings.read(folder);
        assertThat(Stream.of(NOTE, WARNING, CRITICAL).map(severity -> settings.mutes(finding(severity))))
                .containsExactly(true, true, false);
        assertThat(HealthSettings.update(folder, stored -> stored.withMutes(List.of(finding(WARNING)), false)))
                .isEqualTo(HealthSettings.NONE);
    }

    @Test
    void aNewerFileIsLeftAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("health.json"), "{\"version\": 2}");
        assertThatThrownBy(() -> HealthSettings.update(folder, stored -> stored.withVtorc("orc:1")))
                .hasMessageContaining("newer Shardscope");
        assertThat(file).hasContent("{\"version\": 2}");
    }

    @Test
    void anAddressWithAnAccountIsNotStored() {
        assertThatThrownBy(() -> HealthSettings.NONE.withVtorc("http://me:secret@orc:1"))
                .hasMessageNotContaining("secret");
    }
}
