@param Frame frame
@param RoutePage page
@if(page.failedFiles().total() > 0)
  <h2 id="failed">Files that are not loaded</h2>
  <div id="failed-list" class="card">
    @for(EntryView entry : page.failedFiles().items())
      @template.entry(frame, entry, "", true, true)
    @endfor
  </div>
  @template.pager(frame, page.failedFiles(), "failed files")
@endif
<h2 id="files">Loaded files</h2>
@if(page.files().items().isEmpty())
  <p class="card empty">No file has been loaded yet.</p>
@else
  <div id="file-list" class="card">
    <table class="stacks">
      <thead>
      <tr><th>File</th><th>Run</th><th>Read</th><th>Dated</th><th class="number">Records</th><th class="number">New/changed</th><th class="number">Deleted</th></tr>
      </thead>
      @for(var file : page.files().items())
        <tbody id="file-${file.extractId()}">
        <tr>
          <td class="lead"><bdi>${file.name()}</bdi></td>
          <td class="state"><a href="${Address.run(file.runId()).toString()}">#${file.runId()}</a></td>
          <td class="double" data-label="Read">@template.time(frame, file.readAt())</td>
          <td class="double" data-label="Dated">@template.time(frame, file.datedAt())</td>
          @template.number("Records", file.counts().received())
          @template.number("New/changed", file.counts().changed())
          @template.number("Deleted", file.counts().deleted())
        </tr>
        </tbody>
      @endfor
    </table>
  </div>
  @template.pager(frame, page.files(), "files")
@endif
