package org.shardscope.collations.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** One server kind's resources. Each table is read on first use, and kept. */
public final class TableStore {
    public static final String LIST_HEADER = "# format 1";

    private final String folder;
    private final Map<String, CodeTable> loaded = new HashMap<>();

    public TableStore(String folder) {
        this.folder = folder;
    }

    public synchronized CodeTable table(String name) {
        CodeTable table = loaded.get(name);
        if (table == null) {
            TableFile file = read(name);
            CodeTable base = file.base().isEmpty() ? CodeTable.EMPTY : table(file.base());
            table = base.with(file.runs(), file.contractions());
            loaded.put(name, table);
        }
        return table;
    }

    public List<CodeTable> tables(List<String> names) {
        return names.stream().map(this::table).toList();
    }

    /** The rows of a tab-separated list. */
    public List<List<String>> list(String name) {
        try (InputStream in = open(name + ".tsv")) {
            String text = new String(in.readAllBytes(), UTF_8);
            if (!text.lines().findFirst().orElse("").equals(LIST_HEADER)) {
                throw new IOException("list " + name + " does not start with " + LIST_HEADER);
            }
            return text.lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split("\t", -1)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private TableFile read(String name) {
        try (InputStream in = new GZIPInputStream(open("tables/" + name + ".gz"))) {
            return TableFile.read(new DataInputStream(new BufferedInputStream(in)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private InputStream open(String name) throws FileNotFoundException {
        String path = "/org/shardscope/collations/" + folder + "/" + name;
        InputStream in = TableStore.class.getResourceAsStream(path);
        if (in == null) {
            throw new FileNotFoundException(path);
        }
        return in;
    }
}
