package org.shardscope.collations.generator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.table.Encoding.Form;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.TableFile.Contraction;
import org.shardscope.collations.table.TableFile.Run;
import org.shardscope.collations.table.Weights;

/** Writes the library's lists and tables for one kind of server, from nothing but that server's answers. */
public final class Generator {
    private final Server server;
    private final Output output;
    private final Map<String, Integer> maxBytes = new LinkedHashMap<>();
    private final Map<String, Listed> collations = new LinkedHashMap<>();
    private final Map<String, Repertoire> repertoires = new HashMap<>();
    private final Map<String, CharacterLearner> characterLearners = new HashMap<>();
    private ContractionLearner contractionLearner;

    private record Listed(String name, int id, String characterSet) {}

    private Generator(Server server, Output output) {
        this.server = server;
        this.output = output;
    }

    /** Takes the resource folder, and a server as {@link Server#open} does. */
    public static void main(String[] args) throws Exception {
        try (Server server = Server.open(args[1])) {
            Output output = new Output(Path.of(args[0], server.kind().name().toLowerCase(Locale.ROOT)));
            Generator generator = new Generator(server, output);
            generator.writeCharacterSets();
            generator.writeCollations();
            output.deleteOldTables();
        }
    }

    private void writeCharacterSets() throws IOException {
        List<String> rows = server.list(
                "SELECT character_set_name, maxlen, default_collate_name, description"
                        + " FROM information_schema.character_sets",
                row -> {
                    String name = row.getString(1);
                    maxBytes.put(name, row.getInt(2));
                    return String.join(
                            "\t", name, form(name).name(), row.getString(2), row.getString(3), row.getString(4));
                });
        output.writeList("character-sets", source() + "name, form, most bytes, default collation, description", rows);
        for (String name : maxBytes.keySet()) {
            if (!form(name).isUnicode() && !name.equals("binary")) {
                ConversionLearner.learn(server, repertoire(name), repertoire("utf8mb4"), output);
            }
        }
    }

    private void writeCollations() throws IOException {
        String sql = server.kind() == ServerKind.MYSQL
                ? "SELECT collation_name, id, character_set_name FROM information_schema.collations ORDER BY id"
                : "SELECT full_collation_name, id, character_set_name"
                        + " FROM information_schema.collation_character_set_applicability ORDER BY id";
        server.list(sql, row -> new Listed(row.getString(1), row.getInt(2), row.getString(3)))
                .forEach(listed -> collations.put(listed.name, listed));
        contractionLearner = new ContractionLearner(server, repertoire("utf8mb4"));
        // In id order, each base comes before its tailorings.
        Map<Listed, String> tables = new HashMap<>();
        collations.values().stream()
                .map(this::representative)
                .distinct()
                .sorted(Comparator.comparingInt(Listed::id))
                .forEach(listed -> tables.put(listed, learn(listed)));
        List<String> rows = collations.values().stream()
                .map(listed -> String.join(
                        "\t",
                        listed.name,
                        Integer.toString(listed.id),
                        listed.characterSet,
                        Traits.of(server, listed.name, listed.characterSet),
                        tables.get(representative(listed))))
                .toList();
        output.writeList(
                "collations",
                source() + "name, id, charset, traits, scheme, and the tables for weights, order and LIKE",
                rows);
    }

    /** The Unicode charsets share their tables, as do PAD SPACE and NO PAD twins. The exactness run checks each. */
    private Listed representative(Listed listed) {
        String padded = listed.name.replace("_nopad", "");
        if (!form(listed.characterSet).isUnicode()) {
            return collations.get(padded);
        }
        String family = padded.substring(listed.characterSet.length());
        boolean narrowWeights = family.equals("_bin") && maxBytes.get(listed.characterSet) < 4;
        return Stream.of((narrowWeights ? "ucs2" : "utf8mb4") + family, "ucs2" + family, padded)
                .filter(collations::containsKey)
                .map(collations::get)
                .findFirst()
                .orElseThrow();
    }

    /** Writes a collation's tables, and returns the fields that name them. */
    private String learn(Listed listed) {
        System.out.println(listed.name);
        WeightLayout layout = WeightLayout.of(listed.name, form(listed.characterSet));
        if (layout.scheme() == Scheme.BYTES || listed.name.equals("binary")) {
            Runs bytes = new Runs();
            for (int code = 0; code < 256; code++) {
                bytes.add(code, Weights.of(code, 1));
            }
            return String.join(
                    "\t", Scheme.BYTES.name(), output.addWeights("bytes", bytes.toList(), List.of()), "-", "-");
        }
        List<List<Run>> characters = learnCharacters(listed, layout);
        List<List<Contraction>> contractions =
                listed.characterSet.equals("utf8mb4") ? contractionLearner.learn(layout, characters) : List.of();
        List<String> names = new ArrayList<>();
        for (int level = 0; level < layout.levels(); level++) {
            names.add(output.addWeights(
                    listed.name + "." + (level + 1),
                    characters.get(level),
                    contractions.isEmpty() ? List.of() : contractions.get(level)));
        }
        return String.join("\t", layout.scheme().name(), String.join(",", names), "-", "-");
    }

    private List<List<Run>> learnCharacters(Listed listed, WeightLayout layout) {
        Map<Integer, List<Runs>> blocks = characterLearner(listed.characterSet).learn(layout);
        if (listed.characterSet.equals("utf8mb4")
                && server.kind() == ServerKind.MYSQL
                && !listed.name.endsWith("_bin")) {
            // MySQL refuses surrogates in utf8mb4, but the ucs2 collation that shares this table weighs them.
            Optional.ofNullable(collations.get(listed.name.replace("utf8mb4", "ucs2")))
                    .map(twin -> characterLearner("ucs2").learn(WeightLayout.of(twin.name, Form.UCS2)))
                    .ifPresent(twinBlocks -> twinBlocks.forEach(blocks::putIfAbsent));
        }
        return CharacterLearner.join(blocks, layout.levels());
    }

    private CharacterLearner characterLearner(String characterSet) {
        return characterLearners.computeIfAbsent(characterSet, name -> new CharacterLearner(server, repertoire(name)));
    }

    private Repertoire repertoire(String characterSet) {
        return repertoires.computeIfAbsent(characterSet, name -> new Repertoire(server, name, maxBytes.get(name)));
    }

    private Form form(String characterSet) {
        return Repertoire.formOf(characterSet, maxBytes.get(characterSet));
    }

    private String source() {
        return "Generated from the answers of server " + server.version() + ". Columns: ";
    }
}
