package org.shardscope.collations.generator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.ServerKind;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.table.Encoding.Form;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.TableFile;
import org.shardscope.collations.table.TableFile.Contraction;
import org.shardscope.collations.table.TableFile.Run;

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
        output.addWeights("bytes", SingleByteLearner.table(code -> code));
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
            return listed.characterSet.equals("tis620") ? listed : collations.get(padded);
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
        Learned learned = tablesOf(listed);
        return String.join(
                "\t",
                learned.scheme().name(),
                write(listed.name + ".", learned.weights()),
                learned.order().equals(learned.weights()) ? "-" : write(listed.name + ".order", learned.order()),
                learned.like().equals(learned.order()) ? "-" : write(listed.name + ".like", learned.like()));
    }

    private Learned tablesOf(Listed listed) {
        Form form = form(listed.characterSet);
        WeightLayout layout = WeightLayout.of(listed.name, form);
        if (layout.scheme() == Scheme.BYTES) {
            return new Learned(Scheme.BYTES, List.of(SingleByteLearner.table(code -> code)));
        }
        if (form == Form.SINGLE_BYTE) {
            return new SingleByteLearner(server, listed.name, listed.characterSet).learn();
        }
        List<List<Run>> characters = learnCharacters(listed, layout);
        List<List<Contraction>> contractions = listed.characterSet.equals("utf8mb4")
                ? contractionLearner.learn(layout, characters)
                : Collections.nCopies(layout.levels(), List.of());
        List<TableFile> weights = IntStream.range(0, layout.levels())
                .mapToObj(level -> new TableFile("", characters.get(level), contractions.get(level)))
                .toList();
        List<TableFile> order = form == Form.MULTI_BYTE && layout.width() == 0
                ? List.of(new OrderLearner(server, repertoire(listed.characterSet), listed.name)
                        .learn(weights.getFirst()))
                : weights;
        // Only gb18030 matches characters that it does not compare as equal, and their weight strings are equal.
        List<TableFile> like = new LikeLearner(server, repertoire(listed.characterSet), listed.name)
                .learn(listed.characterSet.equals("gb18030") ? weights : order);
        return new Learned(layout.scheme(), weights, order, like);
    }

    private String write(String prefix, List<TableFile> tables) {
        return IntStream.range(0, tables.size())
                .mapToObj(level -> output.addWeights(prefix + (level + 1), tables.get(level)))
                .collect(Collectors.joining(","));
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
