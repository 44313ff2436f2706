/** What the Workbench reads from SQL text with the engine's lexer and parser: statements, secrets and places of errors. */
@NullMarked
package org.shardscope.app.workbench.text;

import org.jspecify.annotations.NullMarked;
