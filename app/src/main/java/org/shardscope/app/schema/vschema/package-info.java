/** The VSchema editor, with its diff and its preview of plans. */
@NullMarked
package org.shardscope.app.schema.vschema;

import org.jspecify.annotations.NullMarked;
