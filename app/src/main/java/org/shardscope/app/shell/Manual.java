package org.shardscope.app.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.shardscope.app.ui.Destination;

/** The pages of the manual, which travel in the app's jar as Markdown, as files for a browser. */
final class Manual {
    private static final List<Extension> EXTENSIONS =
            List.of(TablesExtension.create(), HeadingAnchorExtension.create());
    private static final String HEAD = """
            <!doctype html><meta charset="utf-8"><title>Shardscope manual</title>
            <style>
            :root { color-scheme: light dark }
            body { font: 16px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }
            table { border-collapse: collapse } th, td { border: 1px solid #8886; padding: .3em .7em; text-align: left }
            pre { background: #8882; padding: .8em; overflow: auto } img { max-width: 100% }
            </style>
            <a href="ROOT">Shardscope manual</a>
            """;
    private static final String CONTENTS = "README.md";

    private final ClassLoader pages;
    private final Path folder;
    private final Set<String> written = new HashSet<>();

    Manual(ClassLoader pages, Path folder) {
        this.pages = pages;
        this.folder = folder;
    }

    /** Writes every page that the contents lead to, and returns the screen's, or else the contents. */
    Path write(Destination screen) throws IOException {
        if (!write(CONTENTS)) {
            throw new IOException("This build has no manual");
        }
        String page = "docs/%s.md"
                .formatted(
                        switch (screen) {
                            case SHARDING_KEYS -> "advise";
                            case VITESS_CHECK -> "check";
                            default -> screen.title().toLowerCase(Locale.ROOT).replace(' ', '-');
                        });
        return folder.resolve(asHtml(write(page) ? page : CONTENTS));
    }

    /** False if the jar has no such page or picture. */
    private boolean write(String name) throws IOException {
        URL source = name.endsWith(".md") || name.endsWith(".png") ? pages.getResource(name) : null;
        if (source != null && written.add(name)) {
            Path file = folder.resolve(asHtml(name));
            MoreFiles.createParentDirectories(file);
            Files.write(
                    file,
                    name.endsWith(".md")
                            ? render(name, Resources.toString(source, UTF_8)).getBytes(UTF_8)
                            : Resources.toByteArray(source));
        }
        return source != null;
    }

    private String render(String name, String markdown) throws IOException {
        Node page = Parser.builder().extensions(EXTENSIONS).build().parse(markdown);
        List<String> targets = new ArrayList<>();
        page.accept(new AbstractVisitor() {
            @Override
            public void visit(Link link) {
                if (!link.getDestination().contains(":")) {
                    targets.add(link.getDestination());
                    link.setDestination(asHtml(link.getDestination()));
                }
            }

            @Override
            public void visit(Image image) {
                targets.add(image.getDestination());
            }
        });
        for (String target : targets) {
            write(URI.create(name).resolve(target).getPath());
        }
        return HEAD.replace("ROOT", "../".repeat(CharMatcher.is('/').countIn(name)) + asHtml(CONTENTS))
                + HtmlRenderer.builder().extensions(EXTENSIONS).build().render(page);
    }

    private static String asHtml(String link) {
        return link.replace(".md", ".html");
    }
}
