@import dev.pannier.state.LoggedRun
@param Frame frame
@param java.util.List<LoggedRun> runs
@param boolean withRoute
@if(runs.isEmpty())
  <p class="card empty">Nothing has run yet.</p>
@else
  <div id="run-list" class="card">
    <table class="stacks">
      <thead>
      <tr>
        <th>Run</th><th>Status</th><th>Began</th><th class="number">Took</th>
        <th class="number">Received</th><th class="number">New/changed</th><th class="number">Deleted</th><th class="number">Loaded</th>
      </tr>
      </thead>
      @for(LoggedRun run : runs)
        <tbody id="run-${run.id()}">
        <tr>
          <td class="lead">
            <a href="${Address.run(run.id()).toString()}">#${run.id()}</a>
            @if(withRoute)
              <a class="name" href="${Address.route(run.route()).toString()}">${run.route()}</a>
            @endif
          </td>
          <td class="state">@template.badge(run.status())</td>
          <td class="triple" data-label="Began">@template.time(frame, run.startedAt())</td>
          <td class="number" data-label="Took">${run.finishedAt() == null ? "–" : Display.millis(run.took().toMillis())}</td>
          @template.number("Received", run.received())
          @template.number("New/changed", run.changed())
          @template.number("Deleted", run.deleted())
          @template.number("Loaded", run.loaded())
        </tr>
        @if(run.error() != null)
          <tr class="note"><td colspan="8"><p class="says">${Display.sentence(run.error())}</p></td></tr>
        @endif
        </tbody>
      @endfor
    </table>
  </div>
@endif
