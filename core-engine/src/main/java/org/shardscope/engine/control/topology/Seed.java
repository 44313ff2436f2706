package org.shardscope.engine.control.topology;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.control.dump.UserFile;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import org.shardscope.engine.value.SqlText;

/** What a new cluster is made from: its keyspaces' VSchemas, and scripts to run with {@code keyspace} selected. */
public record Seed(String keyspace, VSchemaDocument vschemas, List<SqlFile> scripts) {
    private static final Set<String> RESERVED = Set.of(TabletSettings.SIDECAR, TabletSettings.SCRATCH);

    public record SqlFile(String name, String text) {}

    public static Seed sample() {
        return new Seed(
                "shop",
                VSchemaDocument.parse(sampleFile("vschema.json").text(), "shop"),
                List.of(sampleFile("schema.sql"), sampleFile("data.sql")));
    }

    public static Seed of(String keyspace, Path vschema, @Nullable Path schema) {
        VSchemaDocument vschemas;
        try {
            vschemas = VSchemaDocument.parse(UserFile.read(vschema), keyspace);
        } catch (VSchemaException e) {
            throw new EngineException(vschema + ": " + e.getMessage(), e);
        }
        Set<String> names = vschemas.keyspaces().keySet();
        names.forEach(Seed::checkName);
        if (!names.contains(keyspace)) {
            throw new EngineException(
                    "%s has no keyspace '%s'. It has: %s.".formatted(vschema, keyspace, String.join(", ", names)));
        }
        return new Seed(
                keyspace,
                vschemas,
                schema == null ? List.of() : List.of(new SqlFile(schema.toString(), UserFile.read(schema))));
    }

    /** Equal for scripts that differ only in white space or a byte order mark. */
    public String scriptDigest() {
        StringBuilder words = new StringBuilder();
        scripts.forEach(script -> words.append(script.text().replaceAll("[\\s\uFEFF]+", "")));
        return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashCharsToLong(words));
    }

    public static void checkName(String name) {
        if (!name.matches("[A-Za-z0-9_][A-Za-z0-9_-]{0,47}")) {
            throw new EngineException("'" + name
                    + "' cannot name a keyspace. Use up to 48 ASCII letters, digits, underscores and dashes.");
        }
        if (Catalog.isSystemSchema(name) || RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
            throw new EngineException(
                    "'" + name + "' cannot name a keyspace: each server has its own database of that name.");
        }
    }

    private static SqlFile sampleFile(String name) {
        try (InputStream in =
                requireNonNull(Seed.class.getResourceAsStream("/org/shardscope/engine/control/sample/" + name), name)) {
            return new SqlFile("the sample's " + name, SqlText.decode(in.readAllBytes()));
        } catch (IOException e) {
            throw new EngineException("Cannot read the sample's " + name + ": " + e.getMessage(), e);
        }
    }
}
