/* What printing a value and running a template need of each other. */
#pragma once

#include "strace/render.h"

/* What `$.` stands for: a field's rule falls back on its type's, and that on none. */
struct frame {
	struct node *node;
	style_function *render_self;
};

/* expand.c */
void run_template(struct renderer *renderer, const struct piece *template, struct frame frame);
/* Whether the pieces' values exist and their tests hold. Choices within them do not count. */
bool can_print(struct renderer *renderer, const struct piece *piece, struct node *self);

/* render.c */
bool is_argument(const struct renderer *renderer, const struct node *node);
void begin_argument(struct renderer *renderer, const struct node *node, bool is_labelled);
void render_label(struct renderer *renderer, const struct node *node);
/* With a comma and its label, unless it is hidden. */
void render_field(struct renderer *renderer, struct node *field);
/* Those that no template has named. */
void render_fields(struct renderer *renderer, const struct node *parent);
/* With `body`, elements print by that template, and those for which it fails are left out. */
void render_elements(struct renderer *renderer, const struct node *array, const struct piece *body);
