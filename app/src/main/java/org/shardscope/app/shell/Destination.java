package org.shardscope.app.shell;

import java.util.function.Supplier;
import org.kordamp.ikonli.Ikon;
import org.shardscope.app.ui.Screen;

/** A place in the sidebar. Its screen is built when the user first goes there. */
record Destination(String title, Ikon icon, Supplier<Screen> factory) {}
