package org.shardscope.app.health;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.health.check.HealthFinding;
import org.shardscope.app.health.check.Severity;
import org.shardscope.client.support.Folders;
import org.shardscope.client.support.JsonStore;

/**
 * A connection's {@code health.json}. It names checks and subjects, and holds no value from a table.
 *
 * @param muted by {@link HealthFinding#key}, how bad each finding was when it was muted
 * @param vtorc VTOrc's HTTP address, or empty
 */
public record HealthSettings(Map<String, Severity> muted, String vtorc) {
    public static final HealthSettings NONE = new HealthSettings(Map.of(), "");
    private static final String FILE = "health.json";
    private static final JsonStore<HealthSettings> STORE = JsonStore.of("version", 1, HealthSettings.class);

    public HealthSettings {
        muted = Collections.unmodifiableMap(new TreeMap<>(Objects.requireNonNullElse(muted, Map.of())));
        vtorc = Objects.requireNonNullElse(vtorc, "");
    }

    public static HealthSettings read(Path folder) throws IOException {
        return STORE.read(folder.resolve(FILE)).orElse(NONE);
    }

    /** A file that cannot be read is left as it is. */
    public static HealthSettings update(Path folder, UnaryOperator<HealthSettings> change) throws IOException {
        Folders.createPrivate(folder);
        STORE.update(folder.resolve(FILE), stored -> change.apply(stored.orElse(NONE)));
        return read(folder);
    }

    /** A finding that has grown worse is heard again. */
    public boolean mutes(HealthFinding finding) {
        return muted.get(finding.key()) instanceof Severity then && then.compareTo(finding.severity()) <= 0;
    }

    public HealthSettings withMutes(List<HealthFinding> findings, boolean mute) {
        Map<String, Severity> changed = new HashMap<>(muted);
        findings.forEach(finding -> changed.compute(finding.key(), (_, _) -> mute ? finding.severity() : null));
        return new HealthSettings(changed, vtorc);
    }

    /** Throws {@link IllegalArgumentException} for what is no address. */
    public HealthSettings withVtorc(String address) {
        HealthSettings changed = new HealthSettings(muted, address.strip());
        var _ = changed.vtorcUri();
        return changed;
    }

    public Optional<URI> vtorcUri() {
        return vtorc.isEmpty()
                ? Optional.empty()
                : Optional.of(VitessSettings.httpRoot(CharMatcher.is('/').trimTrailingFrom(vtorc), "VTOrc's address"));
    }
}
