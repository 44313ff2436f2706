package org.shardscope.app.bulk.load;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.io.IOException;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javafx.scene.text.Text;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;

/** An object for each row: one a line, or all in one array. Numbers keep the digits that they were written with. */
final class JsonRowFile implements RowFile {
    static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();
    /** More than a table can have columns. */
    private static final int MOST_KEYS = 4096;

    private final JsonParser parser;
    private final List<String> names;
    private final Map<String, @Nullable String> row = new LinkedHashMap<>();
    private long line;

    JsonRowFile(Text text, List<String> names) throws IOException {
        parser = JSON.createParser(text.open());
        this.names = names;
    }

    /** Reads the whole file, since any row may bring a new key. */
    static List<String> keysOf(Text text) throws IOException {
        Set<String> keys = new LinkedHashSet<>();
        try (JsonRowFile file = new JsonRowFile(text, List.of())) {
            while (keys.size() <= MOST_KEYS && file.read() >= 0) {
                keys.addAll(file.row.keySet());
            }
        }
        if (keys.size() > MOST_KEYS) {
            throw new IOException("The rows have more than " + Words.whole(MOST_KEYS) + " different keys.");
        }
        return List.copyOf(keys);
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public boolean next() throws IOException, BadValue {
        int keys = read();
        BadValue.unless(keys <= row.size(), "repeats a key");
        return keys >= 0;
    }

    /** How many keys the next row has, or -1 at the end. */
    private int read() throws IOException {
        row.clear();
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getParent().inRoot())) {
                token = parser.nextToken();
            }
            if (token == null) {
                return -1;
            }
            line = parser.currentTokenLocation().getLineNr();
            if (token != JsonToken.START_OBJECT) {
                throw new IOException("Line " + line + " is not a JSON object.");
            }
            int keys = 0;
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName(), keys++) {
                JsonToken value = parser.nextToken();
                row.put(
                        key,
                        value == JsonToken.VALUE_NULL ? null : value.isStructStart() ? nested() : parser.getText());
            }
            return keys;
        } catch (JacksonException e) {
            throw new IOException(
                    "Line " + parser.currentLocation().getLineNr() + " is not valid JSON. "
                            + Splitter.onPattern(" \\(|: ")
                                    .split(e.getOriginalMessage())
                                    .iterator()
                                    .next() + ".",
                    e);
        }
    }

    private String nested() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            do {
                if (parser.currentToken().isNumeric()) {
                    out.writeNumber(parser.getText());
                } else {
                    out.copyCurrentEvent(parser);
                }
            } while (!out.getOutputContext().inRoot() && parser.nextToken() != null);
        }
        return text.toString();
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public String written(int cell) {
        return Strings.nullToEmpty(row.get(names.get(cell)));
    }

    @Override
    public String literal(int cell, TargetColumn column, Interpretation readings) throws BadValue {
        return row.containsKey(names.get(cell)) ? column.literal(row.get(names.get(cell))) : column.absent();
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
