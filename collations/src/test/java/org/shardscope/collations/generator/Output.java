package org.shardscope.collations.generator;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.shardscope.collations.table.TableFile;
import org.shardscope.collations.table.TableFile.Contraction;
import org.shardscope.collations.table.TableFile.Run;
import org.shardscope.collations.table.TableStore;

/** Writes one server kind's resources: each distinct table once, as its difference from a base where that is small. */
final class Output {
    private final Path folder;
    private final Map<TableFile, String> names = new HashMap<>();
    private final List<Base> bases = new ArrayList<>();
    private final Set<Path> written = new HashSet<>();

    private record Base(String name, Set<Run> runs, Set<Contraction> contractions) {}

    Output(Path folder) throws IOException {
        this.folder = folder;
        Files.createDirectories(folder.resolve("tables"));
    }

    /** Returns the name under which the table is found, which is an earlier table's if they are the same. */
    String addWeights(String name, TableFile table) {
        List<Run> runs = table.runs();
        List<Contraction> contractions = table.contractions();
        return names.computeIfAbsent(table, whole -> {
            TableFile smallest = whole;
            Set<List<Integer>> sequences =
                    contractions.stream().map(Contraction::codes).collect(Collectors.toSet());
            for (Base base : bases) {
                if (base.contractions.stream().map(Contraction::codes).allMatch(sequences::contains)) {
                    TableFile difference = new TableFile(
                            base.name, without(runs, base.runs), without(contractions, base.contractions));
                    if (size(difference) < Math.min(size(smallest), size(whole) / 4)) {
                        smallest = difference;
                    }
                }
            }
            if (smallest.base().isEmpty()) {
                bases.add(new Base(name, new HashSet<>(runs), new HashSet<>(contractions)));
            }
            write(name, smallest);
            return name;
        });
    }

    void write(String name, TableFile table) {
        Path path = folder.resolve("tables/" + name + ".gz");
        written.add(path);
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(path))))) {
            table.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void writeList(String name, String comment, List<String> rows) throws IOException {
        String lines = rows.stream().sorted().collect(Collectors.joining("\n"));
        Files.writeString(
                folder.resolve(name + ".tsv"), "%s\n# %s\n%s\n".formatted(TableStore.LIST_HEADER, comment, lines));
    }

    void deleteOldTables() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("tables"))) {
            for (Path file : files.filter(file -> !written.contains(file)).toList()) {
                Files.delete(file);
            }
        }
    }

    private static <T> List<T> without(List<T> items, Set<T> known) {
        return items.stream().filter(item -> !known.contains(item)).toList();
    }

    private static int size(TableFile table) {
        return table.runs().size() + table.contractions().size();
    }
}
