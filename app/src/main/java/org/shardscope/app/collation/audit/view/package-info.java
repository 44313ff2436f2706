/** The Audit tab. */
@NullMarked
package org.shardscope.app.collation.audit.view;

import org.jspecify.annotations.NullMarked;
