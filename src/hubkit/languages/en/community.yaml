# The wording of a community's forms and replies in English. Model-written.
form.title: Propose a collection of texts
form.description: For texts that are already public. Give a link and a licence, and attach no file.
form.name: Name of the collection
help.name: A few words, such as "Folk tales of the coast".
form.link: Link to the texts
help.link: One public link that downloads a file or a zip, or a Hugging Face dataset. Attach no file, since everyone would see it before anything private is taken out. For your own files, use `hubkit dataset build` on your computer and then `hubkit push --pr`, as CONTRIBUTING.md explains.
form.license: Licence
help.license: The licence that the texts already have. If it is not listed, or you do not know it, open an ordinary issue instead.
form.variety: Variety
help.variety: The country in two capital letters, such as PY. Leave it empty if there are several.
form.credit: Who wrote or collected the texts
help.credit: This is how they are credited on the dataset's card.
form.consent: Consent
help.consent: How the writers agreed to this use, or why their agreement is not needed.
form.purpose: What the collection is for
help.purpose: A sentence or two for the card.
form.column: Column with the text
help.column: Only for a spreadsheet or a table.
form.agreement: Permission
help.agreement: I may share these texts under this licence, and I understand that they will be published and used to train models.
problem.title: Report a problem or ask for a removal
problem.description: A dataset or a model holds something wrong, harmful or yours.
problem.repo: Dataset or model
problem.what: What is wrong
problem.help: Say where it is. Do not paste personal data or attach a file or a screenshot, since this page is public.
mistake.empty: This answer is needed.
mistake.long: This answer is too long. Keep it under 2,000 characters.
mistake.twice: This heading appears twice. Delete the copy that is inside another answer.
mistake.link: Give exactly one link that starts with `https://`, with no password and no other words.
mistake.private: This link works only on one computer or a private network. Give a public link, or for your own files use `hubkit dataset build` and `hubkit push --pr`.
mistake.viewer: This link opens a viewer and not the file. Give a link that downloads it, or for your own files use `hubkit dataset build` and `hubkit push --pr`. Do not attach it here.
mistake.license: Write one of the form's licences, such as `cc-by-4.0`.
mistake.variety: Write the country in two capital letters, such as `PY`, or leave it empty.
mistake.agreement: Tick the box if it is true. Without it the texts cannot be published.
mistake.taken: A collection already has this name. Choose another.
reply.attachment: "**This issue has an attachment, and that file is already public**, as it is, with nothing private taken out. It was not opened, and no dataset will be made from it."
reply.removal: "If it holds anything private: choose **Edit** in the **···** menu of your message and delete the link, then ask a maintainer to delete the whole issue, since its edit history keeps the link. GitHub may still serve the file to whoever has the link, so also ask <https://support.github.com> to delete it, and give them the link."
reply.own_files: "To contribute your own files, build the dataset on your computer with `hubkit dataset build`, read the result, and send it with `hubkit push --pr`. The form takes only a public link or a Hugging Face dataset."
reply.mistakes: "Thank you! A few answers need a change:"
reply.edit: Choose **Edit** in the **···** menu of your message and correct them. It is checked again when you save.
reply.waiting: "Thank you! The form is complete. When a maintainer adds the label `approved` (again, if it is already there), it becomes this recipe:"
reply.proposed: "The proposal is now a pull request, and its texts are published when that is merged:"
pull.title: Add the dataset
pull.body: This recipe comes from a form. Let the Check workflow run, and read its summary before merging.
check.none: No recipe changed, and all of them are valid.
check.sample: "**This review is of a sample**: about {megabytes} MB from the start of the new sources. The published figures will differ."
check.trimmed: The model was trimmed on this text. It shows that the recipe works; the real run may keep other tokens.
check.trial: A trial run of {steps} steps went through. It shows that the recipe works, and says nothing of the model's quality.
check.failed: The recipe failed.
settings.public: whether proposed datasets and the catalogue are visible to everyone
settings.catalog: the Space that lists what is published; null for none
settings.keyless: publish datasets as a Trusted Publisher, with no stored token
settings.sample: how much text the check of a pull request builds
settings.runner: your GPU runner's labels, or hf-jobs
settings.flavor: the hardware, with hf-jobs
settings.slice: how long each night trains
settings.save_every: the most work that a crash can lose
settings.revisions: publish each slice's weights, not yet evaluated, as a branch step-N
example.corpus: A dataset alone. Copy this to recipes/, and fill in the link, the credit and the licence.
example.model: A model trained for an hour on a published dataset. Copy this to recipes/, and name the dataset.
example.license: the texts' licence, such as cc-by-4.0; it is never guessed
