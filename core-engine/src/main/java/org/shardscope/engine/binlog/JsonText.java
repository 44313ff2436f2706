package org.shardscope.engine.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;

/** MySQL's binary JSON as text that it reads back to the same value. */
final class JsonText {
    private JsonText() {}

    static byte[] of(byte[] binary) {
        if (binary.length == 0) {
            return "null".getBytes(UTF_8);
        }
        JsonStringFormatter text = new JsonStringFormatter() {
            /** The library would print 1e15 as an integer. */
            @Override
            public void value(double number) {
                BigDecimal digits = BigDecimal.valueOf(number);
                if (digits.scale() > 0) {
                    super.value(number);
                } else {
                    value(digits.setScale(1));
                }
            }
        };
        try {
            JsonBinary.parse(binary, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString().getBytes(UTF_8);
    }
}
