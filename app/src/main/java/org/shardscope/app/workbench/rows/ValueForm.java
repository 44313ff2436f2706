package org.shardscope.app.workbench.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.HexFormat;
import java.util.Optional;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.shardscope.client.sql.ResultColumn;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** The ways in which the viewer lays out one value. */
public enum ValueForm {
    TEXT("Text"),
    JSON("JSON"),
    XML("XML"),
    HEX("Hex");

    private static final int BYTES_PER_LINE = 8;

    private final String label;

    ValueForm(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** The form that suits a value best. */
    public static ValueForm of(ResultColumn column, byte[] value) {
        if (column.kind() == ResultColumn.Kind.BINARY) {
            return HEX;
        }
        String start = new String(value, 0, Math.min(value.length, 200), UTF_8).stripLeading();
        ValueForm guess = start.startsWith("{") || start.startsWith("[") ? JSON : start.startsWith("<") ? XML : TEXT;
        return guess.layOut(value).isPresent() ? guess : TEXT;
    }

    /** Empty if the value is not valid in this form. */
    public Optional<String> layOut(byte[] value) {
        try {
            return Optional.of(
                    switch (this) {
                        case TEXT -> new String(value, UTF_8);
                        case JSON -> json(new String(value, UTF_8));
                        case XML -> xml(new String(value, UTF_8));
                        case HEX -> hex(value);
                    });
        } catch (IOException | SAXException | TransformerException | ParserConfigurationException _) {
            return Optional.empty();
        }
    }

    /** Copied by tokens, so that numbers keep their digits and repeated keys stay. */
    private static String json(String text) throws IOException {
        JsonFactory factory = new JsonFactory();
        StringWriter out = new StringWriter();
        try (JsonParser parser = factory.createParser(text);
                JsonGenerator generator = factory.createGenerator(out)) {
            generator.setPrettyPrinter(new DefaultPrettyPrinter(
                            Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                    .withArrayIndenter(new DefaultIndenter()));
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric()) {
                    generator.writeNumber(parser.getText());
                } else {
                    generator.copyCurrentEvent(parser);
                }
            }
        }
        return out.toString();
    }

    private static String xml(String text)
            throws IOException, SAXException, TransformerException, ParserConfigurationException {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
        // A value must not make the app read a file or an address.
        factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
        factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
        DocumentBuilder builder = factory.newDocumentBuilder();
        builder.setErrorHandler(new DefaultHandler());
        Transformer indenter = TransformerFactory.newDefaultInstance().newTransformer();
        indenter.setOutputProperty(OutputKeys.INDENT, "yes");
        indenter.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
        indenter.setOutputProperty("{http://xml.apache.org/xslt}indent-amount", "2");
        StringWriter out = new StringWriter();
        indenter.transform(
                new DOMSource(builder.parse(new InputSource(new StringReader(text)))), new StreamResult(out));
        return out.toString().lines().filter(line -> !line.isBlank()).collect(joining("\n"));
    }

    private static String hex(byte[] value) {
        HexFormat pairs = HexFormat.ofDelimiter(" ").withUpperCase();
        StringBuilder lines = new StringBuilder();
        for (int start = 0; start < value.length; start += BYTES_PER_LINE) {
            int end = Math.min(value.length, start + BYTES_PER_LINE);
            lines.append("%05X  %-23s  ".formatted(start, pairs.formatHex(value, start, end)));
            for (int i = start; i < end; i++) {
                lines.append(value[i] >= ' ' && value[i] < 0x7F ? (char) value[i] : '.');
            }
            lines.append('\n');
        }
        return lines.toString();
    }
}
