package org.shardscope.app.connections.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.Tls;

/**
 * A connection string as providers and frameworks write it, such as {@code mysql://user:password@host:3306/db}.
 *
 * @param tls empty if it does not say
 */
public record MysqlUrl(Address address, String user, String password, Optional<Tls.Mode> tls, String authorities) {
    private static final String SCHEME = "(?is)[\\s\"']*(?:\\w+=[\"']?)?(?:jdbc:)?(?:mysql|mariadb)[\\w+]*://";

    /** Passwords are often pasted with their @, / and ? as they are. */
    private static final Pattern URL = Pattern.compile(
            SCHEME
                    + "(?:([^:@/?]*)(?::((?!\\d+/\\w*\\?|\\d+\\?\\w+=).*))?@)?([^@/?\\s\"']+)(?:/[^?]*?)?(?:\\?(.*?))?[\\s\"']*");

    public static boolean isOne(String text) {
        return text.matches(SCHEME + ".*");
    }

    /** No message quotes the text, which may hold a password. */
    public static MysqlUrl parse(String text) {
        Matcher parts = URL.matcher(text);
        try {
            if (parts.matches()) {
                Map<String, String> options = new HashMap<>();
                for (String pair : Splitter.on('&').split(Objects.toString(parts.group(4), ""))) {
                    String[] sides = pair.split("=", 2);
                    options.put(plain(sides[0]), sides.length == 2 ? decoded(sides[1]) : "");
                }
                return new MysqlUrl(
                        Address.parse(parts.group(3), RemoteProfile.MYSQL_PORT),
                        parts.group(1) == null ? options.getOrDefault("user", "") : decoded(parts.group(1)),
                        parts.group(2) == null ? options.getOrDefault("password", "") : decoded(parts.group(2)),
                        tls(options),
                        options.getOrDefault("sslca", ""));
            }
        } catch (IllegalArgumentException _) {
            // Told below.
        }
        throw new IllegalArgumentException(
                "The URL is not of the form mysql://user:password@host:port/database, with one host.");
    }

    private static Optional<Tls.Mode> tls(Map<String, String> options) {
        return Stream.of("sslmode", "sslaccept", "tls", "usessl", "ssl")
                .flatMap(name -> Stream.ofNullable(options.get(name)))
                .findFirst()
                .map(value -> switch (plain(value)) {
                    case "disabled", "disable", "false", "0" -> Tls.Mode.OFF;
                    case "preferred" -> Tls.Mode.IF_OFFERED;
                    case "required", "require", "skipverify", "acceptinvalidcerts", "trust" -> Tls.Mode.UNVERIFIED;
                    default -> Tls.Mode.VERIFIED;
                });
    }

    private static String plain(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    }

    /** A plus stays one, and so does a percent sign that begins no escape. */
    private static String decoded(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    @Override
    public String toString() {
        return user + "@" + address;
    }
}
